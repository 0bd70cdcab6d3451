from tests.gateway.notices.conftest import clock, new_receiver, receiver, webhooks

__all__ = ["clock", "new_receiver", "receiver", "webhooks"]
