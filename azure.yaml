# yaml-language-server: $schema=https://raw.githubusercontent.com/Azure/azure-dev/main/schemas/v1.0/azure.yaml.json
name: bidloom
services:
  app:
    project: .
    language: python
    host: function
hooks:
  preprovision:
    posix:
      shell: sh
      run: uv run --no-project python infra/hooks.py secrets
    windows:
      shell: pwsh
      run: uv run --no-project python infra/hooks.py secrets
  postdeploy:
    posix:
      shell: sh
      run: uv run --no-project python infra/hooks.py events
    windows:
      shell: pwsh
      run: uv run --no-project python infra/hooks.py events
