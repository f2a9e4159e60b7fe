"""Settings that must be refused at the start, each by name."""

import pytest

from bidloom.errors import BadInput

NOWHERE = "https://127.0.0.1:1"
MAIL = {"BIDLOOM_NOTIFY_EMAIL": "a@firm.example", "BIDLOOM_SMTP_FROM": "b@firm.example"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"WEBSITE_SITE_NAME": "app"}, "On Azure, set AZURE_STORAGE_ACCOUNT_URL"),
        (
            {"WEBSITE_SITE_NAME": "app", "AZURE_STORAGE_ACCOUNT_URL": NOWHERE},
            "On Azure, set AZURE_SEARCH_ENDPOINT",
        ),
        (
            {"BIDLOOM_APPROVE_KEY": "@Microsoft.KeyVault(VaultName=kv;SecretName=key)"},
            "BIDLOOM_APPROVE_KEY: .*Key Vault Secrets User",
        ),
        ({"AZURE_STORAGE_ACCOUNT_URL": "firm.blob"}, "AZURE_STORAGE_ACCOUNT_URL: must be a URL"),
        ({"AZURE_STORAGE_PROPOSAL_CONTAINER_NAME": "Bids"}, "PROPOSAL_CONTAINER_NAME"),
        ({"AZURE_SEARCH_ENDPOINT": NOWHERE}, "needs FOUNDRY_PROJECT_ENDPOINT"),
        ({"BIDLOOM_NOTIFY_TOPIC": "events"}, "No Service Bus"),
        ({"BIDLOOM_SERVICEBUS": "s3cret"}, "must be a connection string"),
        ({"BIDLOOM_NOTIFY_SLACK": "s3cret"}, "BIDLOOM_NOTIFY_SLACK: must be a URL"),
        ({"BIDLOOM_NOTIFY_URL": NOWHERE}, "needs BIDLOOM_NOTIFY_SECRET"),
        (MAIL, "needs BIDLOOM_SMTP_URL"),
        (MAIL | {"BIDLOOM_SMTP_URL": "me:s3cret@mail"}, "BIDLOOM_SMTP_URL must be"),
        (
            MAIL | {"BIDLOOM_SMTP_URL": "smtp://127.0.0.1", "BIDLOOM_NOTIFY_EMAIL": "the team"},
            "BIDLOOM_NOTIFY_EMAIL must hold",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_setting_is_named_and_its_value_is_not(configure, settings, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        configure(**settings).check()
    assert "s3cret" not in str(refusal.value)
