"""Azure Service Bus: sending opportunities, and what becomes of those that were not accepted."""

# A replayed message needs a new id, or duplicate detection would drop it without an error.
# This application property then carries the id that it first had.
KEY_PROPERTY = "Idempotency-Key"
