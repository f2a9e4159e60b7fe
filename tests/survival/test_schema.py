"""Requests generated from the OpenAPI document, valid and not, never meet a server error."""

import subprocess
import sys

from tests.support.server import APPROVE_KEY, SUBMIT_KEY, Server


def test_no_generated_request_gets_a_5xx(stocked_home, tmp_path):
    with Server(stocked_home()) as api:
        run_id = api.publish()
        # With a real run's id, requests get past the 404.
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.run_id" = "{run_id}"\n')
        for key, only in ((SUBMIT_KEY, "submit|amend|create_response"), (APPROVE_KEY, ".")):
            done = subprocess.run(
                [
                    *(sys.executable, "-m", "schemathesis.cli", "run"),
                    f"{api.url}/api/openapi.json",
                    f"--header=Authorization: Bearer {key}",
                    f"--include-operation-id-regex={only}",
                    "--exclude-operation-id=delete",
                    "--checks=not_a_server_error",
                    "--phases=fuzzing",
                    "--max-examples=10",
                    "--seed=1",
                    "--generation-database=none",
                    "--suppress-health-check=all",
                ],
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stdout + done.stderr
            assert " passed" in done.stdout
