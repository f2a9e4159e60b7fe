"""Standard Webhooks signatures, for events going out and decisions coming in."""

from pydantic import SecretStr
from standardwebhooks import Webhook

from bidloom.errors import BadInput


def signer(secret: SecretStr, setting: str) -> Webhook:
    try:
        return Webhook(secret.get_secret_value())
    except (ValueError, RuntimeError):
        raise BadInput(f"{setting} must be `whsec_` followed by Base64.") from None
