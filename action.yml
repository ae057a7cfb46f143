# This Action has not been run on GitHub. `make lint-workflows` lints it.
name: reconform
description: Check a Kubernetes operator, show what a change does to it, or run its kuttl suite, without a cluster. It needs Go on the runner.

inputs:
  command:
    description: check, diff or test.
    default: check
  base:
    description: The git ref that check or diff compares with. It is fetched if the clone lacks it. In a pull request's checkout, HEAD^ is the target branch.
    default: ""
  comment:
    description: Whether to put the summary on the pull request, as a comment that later runs update. The job needs the permission "pull-requests" set to write.
    default: "false"
  sarif:
    description: Whether to upload the findings of check to code scanning. The job needs the permission "security-events" set to write.
    default: "false"
  args:
    description: Further arguments, such as "--project ." for test. They are split at white space, and quotes have no effect.
    default: ""
  working-directory:
    description: The operator's folder.
    default: .
  kubernetes:
    description: The version of the control plane, such as "1.34". The default is the newest envtest release.
    default: ""
  artifact:
    description: The name under which the reports are uploaded. Each use within one run needs its own, which also keeps its comment and its alerts apart.
    default: reconform-reports
  allow-user-namespaces:
    description: Whether to lift Ubuntu's ban on user namespaces, with sudo, while reconform runs. They isolate the operator.
    default: "true"

runs:
  using: composite
  steps:
    - name: Prepare
      id: prepare
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        COMMAND: ${{ inputs.command }}
        COMMENT: ${{ inputs.comment }}
        NAME: ${{ inputs.artifact }}
        SARIF: ${{ inputs.sarif }}
      run: |
        refuse() { echo "::error::$1" && exit 2; }
        case $COMMAND in
          check) ;;
          diff) [[ -n $BASE || $ARGS == *--base* ]] || refuse "The command diff needs the input base." ;;
          test) [[ -z $BASE ]] || refuse "The input base is for the commands check and diff." ;;
          *) refuse "The input command must be check, diff or test." ;;
        esac
        for switch in "$COMMENT" "$SARIF"; do
          [[ ${switch:-false} =~ ^(true|false)$ ]] || refuse "The inputs comment and sarif must be true or false."
        done
        [[ $SARIF != true || $COMMAND == check ]] || refuse "The input sarif is for the command check."
        # A branch's name does not say which code this is, so the cache goes by the content.
        cd "$GITHUB_ACTION_PATH"
        sum=(sha256sum)
        command -v sha256sum > /dev/null || sum=(shasum -a 256)
        source=$(find go.* fakes harness internal kong-mock reports scenarios -type f -exec "${sum[@]}" {} + | LC_ALL=C sort | "${sum[@]}")
        echo "source=${source%% *}" >> "$GITHUB_OUTPUT"
        # A comment's marker has a digest of the artifact's name, as the name itself could end the HTML comment.
        digest=$(printf '%s\n' "$GITHUB_WORKFLOW" "$NAME" | "${sum[@]}")
        echo "marker=<!-- reconform ${digest:0:16} -->" >> "$GITHUB_OUTPUT"
        echo "out=$(mktemp -d "$RUNNER_TEMP/reconform-out.XXXXXX")" >> "$GITHUB_OUTPUT"

    - name: Fetch the base
      id: base
      if: inputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        refuse() { echo "::error::$1" && exit 2; }
        resolve() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }
        if ! commit=$(resolve "$BASE"); then
          # HEAD~2 is the ref HEAD, and then a way to one of its ancestors.
          ref=${BASE%%[~^]*}
          ancestor=${BASE#"$ref"}
          # git would take some texts for an option, or for a refspec that writes a local branch.
          if [[ $ref == [-+]* ]] || ! git check-ref-format --allow-onelevel "$ref"; then
            refuse "The input base is not a git ref."
          fi
          wanted=$(resolve "$ref") || wanted=${ref#origin/}
          for depth in --depth=2 --unshallow; do
            # A depth would cut the history of a whole clone.
            [ "$(git rev-parse --is-shallow-repository)" = true ] || depth=
            git fetch --no-tags --no-recurse-submodules ${depth:+"$depth"} origin "$wanted" || break
            if commit=$(resolve "FETCH_HEAD$ancestor"); then break; fi
          done
          [ -n "$commit" ] || refuse "The input base could not be fetched. Name a branch, a tag or a whole commit hash, or check out with fetch-depth 0."
        fi
        echo "commit=$(git rev-parse --short=12 "$commit")" >> "$GITHUB_OUTPUT"

    # Caches are saved at once, since actions/cache would save nothing in a job that finds a bug.
    - name: Restore reconform
      id: program
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/reconform-bin
        key: reconform-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.source }}
    - name: Build reconform
      if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOFLAGS: -mod=readonly
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: |
        cd "$GITHUB_ACTION_PATH"
        sh .make/progress.sh go build -v -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/reconform-bin/" ./harness/cmd/reconform
    - name: Save reconform
      if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/reconform-bin
        key: ${{ steps.program.outputs.cache-primary-key }}

    - name: Restore the control plane
      id: cached
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/reconform-plane
        key: reconform-plane-${{ runner.os }}-${{ runner.arch }}-${{ inputs.kubernetes || 'newest' }}-
        restore-keys: reconform-plane-${{ runner.os }}-${{ runner.arch }}-${{ inputs.kubernetes || 'newest' }}-
    - name: Download the control plane
      id: plane
      shell: bash
      env:
        KUBERNETES: ${{ inputs.kubernetes }}
      run: |
        # The user's cache follows HOME on macOS, and XDG_CACHE_HOME on Linux.
        cache=$RUNNER_TEMP/reconform-plane
        dir=$(HOME=$cache XDG_CACHE_HOME=$cache "$RUNNER_TEMP/reconform-bin/reconform" setup --download ${KUBERNETES:+--kubernetes "$KUBERNETES"})
        # A release that this one replaces need not be saved again.
        find "${dir%/*}" -mindepth 1 -maxdepth 1 ! -name "${dir##*/}" -exec rm -rf {} +
        echo "dir=$dir" >> "$GITHUB_OUTPUT"
        echo "name=${dir##*/}" >> "$GITHUB_OUTPUT"
    - name: Save the control plane
      if: ${{ !endsWith(steps.cached.outputs.cache-matched-key, steps.plane.outputs.name) }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/reconform-plane
        key: ${{ steps.cached.outputs.cache-primary-key }}${{ steps.plane.outputs.name }}

    - name: Run reconform
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ALLOW: ${{ inputs.allow-user-namespaces }}
        ARGS: ${{ inputs.args }}
        BASE: ${{ steps.base.outputs.commit }}
        COMMAND: ${{ inputs.command }}
        KUBEBUILDER_ASSETS: ${{ steps.plane.outputs.dir }}
        OUT: ${{ steps.prepare.outputs.out }}
      run: |
        ban=kernel.apparmor_restrict_unprivileged_userns
        if [ "$ALLOW" = true ] && [ "$(sysctl -n "$ban" 2>/dev/null)" = 1 ]; then
          if sudo -n sysctl "$ban=0"; then
            trap 'sudo -n sysctl "$ban=1"' EXIT
          else
            echo "::warning::The ban on user namespaces stays, as sudo was refused. If reconform needs them, it will say so."
          fi
        fi
        read -ra args <<< "${ARGS//$'\n'/ }"
        "$RUNNER_TEMP/reconform-bin/reconform" "$COMMAND" "${args[@]}" ${BASE:+--base "$BASE"} --out "$OUT"

    - name: Write the job summary
      if: always() && steps.prepare.outputs.out != ''
      shell: bash
      env:
        OUT: ${{ steps.prepare.outputs.out }}
      run: if [ -f "$OUT/summary.md" ]; then cat "$OUT/summary.md" >> "$GITHUB_STEP_SUMMARY"; fi
    - name: Upload the reports
      if: always() && steps.prepare.outputs.out != ''
      # GitHub Enterprise Server refuses this version, and github.com the one before it.
      continue-on-error: ${{ github.server_url != 'https://github.com' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.prepare.outputs.out }}
        if-no-files-found: ignore
        overwrite: true

    # The next two steps only warn if GitHub refuses them, since a pull request from a fork or from Dependabot has a read-only token.
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number && steps.prepare.outputs.out != '' }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        MARKER: ${{ steps.prepare.outputs.marker }}
        NUMBER: ${{ github.event.pull_request.number }}
        OUT: ${{ steps.prepare.outputs.out }}
      run: |
        give_up() { echo "::warning::The comment was not posted. It needs gh and the permission pull-requests: write, which a fork's pull request lacks." && exit 0; }
        body=$(mktemp "$RUNNER_TEMP/reconform-comment.XXXXXX")
        {
          echo "$MARKER"
          # An earlier comment must not go on speaking for a commit that has no report.
          if [ -f "$OUT/summary.md" ]; then cat "$OUT/summary.md"; else echo "## reconform: the run ended without a report"; fi
          printf '\n[The run](%s) has the log and the reports.\n' "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
        } > "$body"
        issues=repos/$GITHUB_REPOSITORY/issues
        own='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id'
        ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$own") || give_up
        if [ -n "$ids" ]; then
          gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body" || give_up
        else
          gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$body" || give_up
        fi

    # This does without github/codeql-action, which every job would download, and every list of allowed actions would need.
    - name: Upload the findings to code scanning
      if: ${{ !cancelled() && inputs.sarif == 'true' && steps.prepare.outputs.out != '' }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        NAME: ${{ inputs.artifact }}
        OUT: ${{ steps.prepare.outputs.out }}
      run: |
        give_up() { echo "::warning::The findings were not uploaded. $1" && exit 0; }
        jq -e '.runs[0].invocations[0].executionSuccessful' "$OUT/findings.sarif" > /dev/null ||
          give_up "The run decided nothing, and its upload would close the alerts of earlier runs."
        # Code scanning ignores suppressions, and reads only one kind of fingerprint.
        adapt='.runs[0] |= (.automationDetails.id = env.NAME + "/" | .results |= map(
          select(.suppressions | length == 0) | .partialFingerprints |= {primaryLocationLineHash: .["reconformFinding/v1"]}))'
        packed=$(mktemp "$RUNNER_TEMP/reconform-sarif.XXXXXX")
        jq "$adapt" "$OUT/findings.sarif" | gzip | base64 | tr -d '\n' > "$packed"
        gh api --silent --method POST "repos/$GITHUB_REPOSITORY/code-scanning/sarifs" \
          --raw-field "commit_sha=$GITHUB_SHA" --raw-field "ref=$GITHUB_REF" --field "sarif=@$packed" ||
          give_up "That needs gh, code scanning, and the permission security-events: write, which a fork's pull request lacks."
