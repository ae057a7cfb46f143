package v1alpha1

import (
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
)

// costLimit stops an expression after roughly a tenth of a second.
const costLimit = 1_000_000

// libraries is what every expression may use, whatever its variables.
var libraries = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(), ext.Lists(), ext.Sets(), ext.Encoders())
})

// Compile prepares the expression of an Invariant.
func Compile(expression string) (cel.Program, error) {
	return CompileOver(expression,
		cel.Variable("object", cel.DynType),
		cel.Variable("previous", cel.DynType),
		cel.Variable("first", cel.DynType),
		cel.Variable("deleted", cel.BoolType),
	)
}

// CompileOver prepares a condition over the given variables.
func CompileOver(expression string, variables ...cel.EnvOption) (cel.Program, error) {
	env, err := libraries()
	if err != nil {
		return nil, err
	}
	env, err = env.Extend(variables...)
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(expression)
	if err := issues.Err(); err != nil {
		return nil, err
	}
	if t := ast.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the expression gives %s, not true or false", t)
	}
	return env.Program(ast, cel.CostLimit(costLimit))
}
