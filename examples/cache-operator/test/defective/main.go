// Command defective is the example operator with deliberate bugs, which the variable DEFECT lists with commas between them.
// The variable QUIRKS lists habits that are no bugs, and that a check might take for one or let hide one.
package main

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
	"github.com/reconform/reconform/examples/cache-operator/internal/manager"
)

type (
	steps      = controller.Steps
	reconciler = controller.CacheReconciler
)

// A change replaces some of the steps in s. It is also given the steps as they were, to build on.
type change func(s *steps, sound steps)

// defects are those beyond checkDefects.
var defects = map[string]change{
	"fixed-replicas":       fixedReplicas,
	"fixed-checksum":       fixedChecksum,
	"fixed-settings":       fixedSettings,
	"fixed-node-port":      fixedNodePort,
	"fixed-pull-policy":    fixedPullPolicy,
	"changing-selector":    changingSelector,
	"lagging-status":       laggingStatus,
	"appended-args":        appendedArgs,
	"appended-env":         appendedEnv,
	"repeated-argument":    repeatedArgument,
	"map-order":            mapOrder,
	"leftover-config":      leftoverConfig,
	"ownerless-secret":     ownerlessSecret,
	"unwatched-lease":      unwatchedLease,
	"forgotten-rollout":    forgottenRollout,
	"forgotten-index":      forgottenIndex,
	"lfu-panic":            whenPolicyIs("allkeys-lfu", readMetricsPort),
	"noeviction-panic":     whenPolicyIs("noeviction", readPasswordName),
	"lfu-exit":             whenPolicyIs("allkeys-lfu", exitInPython("tune_frequency", 41)),
	"noeviction-exit":      whenPolicyIs("noeviction", exitInPython("limit_memory", 87)),
	"failing-webhook":      failingWebhook,
	"first-pass-panic":     firstPassPanic,
	"first-server-only":    serverFiles(false),
	"no-retry":             noRetry,
	"timed-rewrite":        timedRewrite,
	"timed-restart":        timedRestart,
	"late-loss":            lateLoss,
	"expiring-cert":        certificate(false),
	"unknown-port":         namedPort("redis"),
	"missing-secret":       servingSecret(false),
	"unquoted-value":       tagsFile("%s"),
	"labels-in-selector":   labelsInSelector,
	"silent-rejection":     silentRejection,
	"sticky-ready":         stickyReady,
	"unready-after-update": unreadyAfterUpdate,
	"wiped-tokens":         account(false),
	"made-while-deleting":  whileDeleting(false),
	"overwritten-policy":   overwrittenPolicy,
	"forgotten-group":      forgottenGroup,
	"fixed-profile":        profiles(false),
	"growing-mirror":       mirrors(false),
	"servers-started-once": startedOnce(true),
	"pod-each-time":        checkingPod(false),
	"forgotten-peers":      peersOfJob(false),
	"ownerless-account":    ownerlessAccount(false),
	"replaced-deployment":  anyDeployment(true),
	"nameless-service":     namelessService(true),
	"leftover-password":    exporterPassword(false),
	"stale-hosts":          scaledRun(false),
	"filtered-nodes":       wokenByNodes(false),
	"fixed-version":        serverVersion(func(string, string) bool { return true }),
}

var quirks = map[string]change{
	"on":                   commonHabits,
	"generation-filter":    generationFilter,
	"log-level":            logLevel,
	"kept-pull-policy":     keptPullPolicy,
	"immutable-config":     immutableConfig,
	"appended-volume":      appendedVolume,
	"revisions":            revisions,
	"helm-releases":        helmReleases,
	"update-condition":     updateCondition,
	"logged-error":         loggedError,
	"refusing-event":       warnIf(isScalingRefused, "ScalingRefused", "The number of servers cannot be changed"),
	"routine-event":        warnIf(wasUpdated, "NoBackup", "The Cache was changed, and has no backup"),
	"refusing-phase":       failIf(isScalingRefused, "The number of servers cannot be changed"),
	"routine-phase":        failIf(wasUpdated, "The Cache was changed, and has no backup"),
	"completed-rollout":    completedRollout,
	"succeeded-job":        runOnce("state", "Succeeded"),
	"completed-job":        runOnce("phase", "completed"),
	"required-settings":    requiredSettings,
	"optional-settings":    optionalSettings,
	"required-licence":     requiredLicence,
	"answering-operand":    answeringOperand,
	"unreachable-vendor":   unreachableVendor,
	"uninstalled-exporter": uninstalledExporter,
	"blocked-worker":       blockedWorker,
	"server-files":         serverFiles(true),
	"args-of-clusters":     argsOfClusters,
	"slow-retry":           slowRetry,
	"resync-30s":           resyncEvery(30 * time.Second),
	"resync-10m":           resyncEvery(10 * time.Minute),
	"resync-2h":            resyncEvery(2 * time.Hour),
	"late-child":           lateChild,
	"rotating-cert":        certificate(true),
	"nightly":              nightly,
	"named-port":           namedPort("cache"),
	"ordered-secret":       servingSecret(true),
	"quoted-value":         tagsFile("%q"),
	"primary-selector":     primarySelector,
	"reported-failure":     unsupportedPolicy(true),
	"kept-tokens":          account(true),
	"final-backup":         whileDeleting(true),
	"locked-counter":       countedReconciles(true),
	"profiles":             profiles(true),
	"mirrors":              mirrors(true),
	"single-run":           startedOnce(false),
	"late-peers":           peersOfJob(true),
	"data-volume":          dataVolume,
	"shared-account":       ownerlessAccount(true),
	"no-downgrade":         serverVersion(func(running, asked string) bool { return asked < running }),
	"kept-claim":           keptClaim,
	"started-operand":      startedOperand,
	"missing-operator":     missingOperator,
	"typed-password":       typedPassword,
	"new-tickets":          newTickets,
	"busy-worker":          busyWorker,
	"awaited-pod":          checkingPod(true),
	"service-once-ready":   serviceOnceReady,
	"any-deployment":       anyDeployment(false),
	"named-account":        namedAccount,
	"woken-by-nodes":       wokenByNodes(true),
	"trusted-profile":      readProfiles(trustLevel),
	"owned-profile":        readProfiles(requireOwner),
	"preset-policy":        presetPolicy,
	"final-flush":          finalFlush,
	"kept-password":        exporterPassword(true),
	"verbatim-settings":    verbatimSettings,
	"stray-service":        namelessService(false),
	"scaled-run":           scaledRun(true),
	"shared-catalog":       sharedCatalog,
}

func main() {
	maps.Copy(defects, checkDefects)
	s := controller.DefaultSteps()
	apply(&s, "DEFECT", defects)
	apply(&s, "QUIRKS", quirks)
	manager.Main(s)
}

// apply makes the changes that an environment variable lists, and exits if one is unknown.
func apply(s *steps, variable string, changes map[string]change) {
	for name := range strings.FieldsFuncSeq(os.Getenv(variable), func(r rune) bool { return r == ',' }) {
		if changes[name] == nil {
			fmt.Fprintf(os.Stderr, "%s: there is no %q\n", variable, name)
			os.Exit(2)
		}
		changes[name](s, *s)
	}
}
