# This Action has only been linted, by `make lint-workflows`. It has not been run on GitHub.
name: reconform
description: Check a Kubernetes operator, or run its kuttl suite, without a cluster. It needs Go on the runner.

inputs:
  command:
    description: check or test.
    default: check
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
    description: The name under which the reports are uploaded. Each use within one run needs its own.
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
        COMMAND: ${{ inputs.command }}
      run: |
        case $COMMAND in
          check | test) ;;
          *) echo "::error::The input command must be check or test." && exit 2 ;;
        esac
        # A branch's name does not say which code this is, so the cache goes by the content.
        cd "$GITHUB_ACTION_PATH"
        source=$(find go.* fakes harness internal kong-mock reports scenarios -type f -exec shasum -a 256 {} + | LC_ALL=C sort | shasum -a 256)
        echo "source=${source%% *}" >> "$GITHUB_OUTPUT"
        echo "out=$(mktemp -d "$RUNNER_TEMP/reconform-out.XXXXXX")" >> "$GITHUB_OUTPUT"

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
        COMMAND: ${{ inputs.command }}
        KUBEBUILDER_ASSETS: ${{ steps.plane.outputs.dir }}
        OUT: ${{ steps.prepare.outputs.out }}
      run: |
        ban=kernel.apparmor_restrict_unprivileged_userns
        if [ "$ALLOW" = true ] && [ "$(sysctl -n "$ban" 2>/dev/null)" = 1 ]; then
          sudo -n sysctl "$ban=0"
          trap 'sudo -n sysctl "$ban=1"' EXIT
        fi
        read -ra args <<< "${ARGS//$'\n'/ }"
        "$RUNNER_TEMP/reconform-bin/reconform" "$COMMAND" "${args[@]}" --out "$OUT"

    - name: Write the job summary
      if: always() && steps.prepare.outputs.out != ''
      shell: bash
      env:
        OUT: ${{ steps.prepare.outputs.out }}
      run: if [ -f "$OUT/summary.md" ]; then cat "$OUT/summary.md" >> "$GITHUB_STEP_SUMMARY"; fi
    - name: Upload the reports
      if: always() && steps.prepare.outputs.out != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.prepare.outputs.out }}
        if-no-files-found: ignore
        overwrite: true
