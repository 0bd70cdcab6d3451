"""Where each call goes."""
