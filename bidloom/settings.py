"""Every setting, read from the environment. `docs/settings.md` describes them for users."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import AnyHttpUrl, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bidloom.errors import BadInput


def _named(name: str, default: str | None = None) -> Any:
    """A setting whose name is Azure's convention, with no prefix of ours."""
    return Field(default=default, validation_alias=name)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BIDLOOM_", env_ignore_empty=True, frozen=True, validate_by_name=False
    )

    home: Path = Field(default_factory=lambda: user_data_path("bidloom"))
    task_hub: str = Field(default="local", pattern=r"^[A-Za-z][A-Za-z0-9-]*$")
    public_url: str | None = None

    firm: str | None = None
    style_guide: Path | None = None
    outline: Path | None = None
    word_template: Path | None = None
    enterprise: Path | None = None

    submit_key: SecretStr | None = None
    approve_key: SecretStr | None = None
    approval_secret: SecretStr | None = None
    approval_hours: float = Field(default=72, gt=0, le=720)
    sign_off: bool = False
    entra_tenant: str | None = None
    entra_audience: str | None = None

    notify_url: str | None = None
    notify_secret: SecretStr | None = None
    notify_channels: SecretStr | None = None
    notify_topic: str | None = None

    model_url: str | None = None
    model: str | None = None
    model_key: SecretStr | None = None
    planner_model: str | None = None
    writer_model: str | None = None
    reviewer_model: str | None = None
    checker_model: str | None = None
    model_timeout: float = Field(default=180, gt=0)
    max_model_calls: int = Field(default=16, ge=1)
    max_run_tokens: int = Field(default=2_000_000, ge=1)

    research_url: str | None = None
    research_model: str | None = None
    research_key: SecretStr | None = None

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    embedding_deployment: str | None = None
    search_prefix: str = "bidloom"
    search_key: SecretStr | None = None
    search_concurrency: int = Field(default=2, ge=1)

    servicebus: SecretStr | None = None
    servicebus_namespace: str | None = _named("BIDLOOM_SERVICEBUS__fullyQualifiedNamespace")
    queue: str = "opportunities"

    max_backlog: int = Field(default=1000, ge=1)
    retention_days: float | None = Field(default=None, gt=0)

    foundry_endpoint: str | None = _named("FOUNDRY_PROJECT_ENDPOINT")
    foundry_model: str | None = _named("AZURE_AI_MODEL_DEPLOYMENT_NAME")
    search_endpoint: str | None = _named("AZURE_SEARCH_ENDPOINT")
    search_connection: str | None = _named("FOUNDRY_IQ_SEARCH_CONNECTION_NAME")
    storage_url: str | None = _named("AZURE_STORAGE_ACCOUNT_URL")
    proposal_container: str = _named(
        "AZURE_STORAGE_PROPOSAL_CONTAINER_NAME", "opportunity-proposals"
    )
    otlp_endpoint: str | None = _named("OTEL_EXPORTER_OTLP_ENDPOINT")
    app_insights: str | None = _named("APPLICATIONINSIGHTS_CONNECTION_STRING")
    azure_site: str | None = _named("WEBSITE_SITE_NAME")  # set by Azure itself

    @field_validator("notify_url", "public_url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url is not None:
            AnyHttpUrl(url)
        return url

    @field_validator("approve_key")
    @classmethod
    def _is_its_own(cls, key: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if key is not None and key == info.data.get("submit_key"):
            raise ValueError("must differ from BIDLOOM_SUBMIT_KEY, or submitters could approve")
        return key


def setting_name(field: str) -> str:
    """The environment variable behind a field."""
    known = Settings.model_fields.get(field)
    return str(known.validation_alias or f"BIDLOOM_{field.upper()}") if known else field


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"{setting_name(str(e['loc'][0]))}: {e['msg']}" for e in error.errors())
        raise BadInput("; ".join(faults)) from None
