"""What tests share: real servers to run against, and ways to break them."""
