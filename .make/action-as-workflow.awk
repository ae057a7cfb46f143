# actionlint reads only workflows, so this rewrites a composite Action as one with the same inputs and steps.
/^inputs:/ { print "on:\n  workflow_call:\n    inputs:"; part = "inputs"; next }
/^runs:/ { part = ""; next }
/^  steps:/ { print "jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:"; part = "steps"; next }
part == "inputs" { print "    " $0; if (/^  [a-z-]+:$/) print "        type: string" }
part == "steps" { print "  " $0 }
