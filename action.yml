name: Followup
description: Reads issues and comments, and follows up by the rules in .github/followup.yaml.
branding:
  icon: message-circle
  color: green

inputs:
  token:
    description: The workflow's token, or an App's installation token.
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
    - name: Find Python
      id: python
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/find-python"
    - name: Restore the libraries
      id: libraries
      uses: actions/cache/restore@v5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/followup-libraries
        key: ${{ steps.python.outputs.key }}
    - name: Install the libraries
      if: ${{ steps.libraries.outputs.cache-hit != 'true' }}
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.path }}
        LIBRARIES: ${{ runner.temp }}/followup-libraries
      run: bash "$GITHUB_ACTION_PATH/action/install"
    # No entry has this very key, so the newest one is restored.
    - name: Restore the search index and the sweeps' notes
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
        PYTHON: ${{ steps.python.outputs.path }}
      run: |
        "$PYTHON" -I -S "$GITHUB_ACTION_PATH/action/run.py" "$RUNNER_TEMP/followup-libraries" run
    - name: Save the libraries
      if: >-
        ${{ steps.libraries.outputs.cache-hit != 'true'
        && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') }}
      uses: actions/cache/save@v5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/followup-libraries
        key: ${{ steps.python.outputs.key }}
    # Only a scheduled or a manual run asks for this. GitHub lets no run for an issue save.
    - name: Save the search index and the sweeps' notes
      if: ${{ !cancelled() && steps.followup.outputs.save-cache == 'true' }}
      uses: actions/cache/save@v5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/followup-cache
        key: followup-index-${{ github.run_id }}-${{ github.run_attempt }}
