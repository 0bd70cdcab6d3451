"""Web Push. Its messages wait in the same queues as webhooks, one for each push service."""
