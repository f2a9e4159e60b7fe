"""`bidloom demo`: the sample firm answers the sample RFP."""

import tempfile
from pathlib import Path

import click

from bidloom import sample
from bidloom.cli.running import open_services, run_to_end, write_files
from bidloom.documents.read import load_uploads
from bidloom.runs.submission import Submission
from bidloom.sample.enterprise import ENTERPRISE_FILE, OPPORTUNITY_ID
from bidloom.settings import Settings, load_settings


@click.command()
@click.option(
    "--out",
    default="bidloom-demo",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the proposal's files.",
)
def command(out: Path) -> None:
    """Draft a proposal for a fictional firm. It needs no account, and leaves your data alone."""
    with tempfile.TemporaryDirectory(prefix="bidloom-", ignore_cleanup_errors=True) as home:
        # Built without the environment, so that the demo calls no service and notifies no one.
        settings = Settings.model_construct(
            home=Path(home),
            firm=sample.FIRM,
            enterprise=ENTERPRISE_FILE,
            embedding_model=load_settings().embedding_model,
        )
        services = open_services(settings)
        services.library.add_paths([sample.FOLDER / "library"])
        rfp = load_uploads([sample.FOLDER / "rfp.md"])
        write_files(
            services, run_to_end(services, Submission(opportunity_id=OPPORTUNITY_ID), rfp), out
        )
    click.echo(out / "proposal.md")
