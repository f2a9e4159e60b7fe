from azure.identity import DefaultAzureCredential, aio


def test_no_process_of_the_suite_can_look_for_a_managed_identity():
    """Only the chain is inspected. Asking it for a token is what must never happen."""
    for chain in (DefaultAzureCredential(), aio.DefaultAzureCredential()):
        assert [type(each).__name__ for each in chain.credentials] == ["EnvironmentCredential"]
