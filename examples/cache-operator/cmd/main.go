// Command cache-operator is reconform's example operator. It runs a Valkey cache for each Cache object.
package main

//go:generate go tool controller-gen object crd rbac:roleName=manager-role webhook paths=../... output:crd:dir=../config/crd/bases output:rbac:dir=../config/rbac output:webhook:dir=../config/webhook

import (
	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
	"github.com/reconform/reconform/examples/cache-operator/internal/manager"
)

func main() { manager.Main(controller.DefaultSteps()) }
