name: Followup
description: Reads issues and comments, and follows up by the rules in .github/followup.yaml.
branding:
  icon: message-circle
  color: green

inputs:
  token:
    description: The workflow's token. It needs to write issues and pull requests, and read contents.
    default: ${{ github.token }}
  dry-run:
    description: With true, nothing is sent, and the job summary shows what would have been.
    default: "false"
  former-login:
    description: If Followup ran here as an App, that App's login, so that its replies still count.
    default: ""
  llm-url:
    description: An endpoint that speaks OpenAI's chat completions, for rules that need a model.
    default: ""
  llm-model:
    description: The model's name there.
    default: ""
  llm-key:
    description: Its key, from a secret.
    default: ""

runs:
  using: composite
  steps:
    # With -I, Python imports nothing from the workspace, which may hold a pull request's files.
    - name: Install Followup
      shell: bash
      run: |
        python3 -I -m venv "$RUNNER_TEMP/followup"
        "$RUNNER_TEMP/followup/bin/python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH"
    # No entry has this very key, so the newest one is restored.
    - name: Restore the search index
      uses: actions/cache/restore@v5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/followup-cache
        key: followup-index-newest
        restore-keys: followup-index-
    - name: Follow up
      id: followup
      shell: bash
      env:
        FOLLOWUP_CACHE: ${{ runner.temp }}/followup-cache
        GITHUB_TOKEN: ${{ inputs.token }}
        FOLLOWUP_DRY_RUN: ${{ inputs.dry-run }}
        FOLLOWUP_FORMER_LOGIN: ${{ inputs.former-login }}
        FOLLOWUP_LLM_URL: ${{ inputs.llm-url }}
        FOLLOWUP_LLM_MODEL: ${{ inputs.llm-model }}
        FOLLOWUP_LLM_KEY: ${{ inputs.llm-key }}
      run: |
        "$RUNNER_TEMP/followup/bin/followup" run
    # Only a scheduled or a manual run asks for this. GitHub lets no run for an issue save.
    - name: Save the search index
      if: ${{ !cancelled() && steps.followup.outputs.save-cache == 'true' }}
      uses: actions/cache/save@v5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/followup-cache
        key: followup-index-${{ github.run_id }}-${{ github.run_attempt }}
