package steps

import (
	"strconv"
	"strings"
)

// Role is what kuttl does with the objects of a file.
type Role string

// The roles, named as the fields of a TestStep are.
const (
	RoleApply  Role = "apply"
	RoleAssert Role = "assert"
	RoleError  Role = "error"
)

// Name is what kuttl makes of the name of a file or folder.
type Name struct {
	Numbered bool
	Index    int
	// Title is the name without its number and extension.
	Title    string
	Role     Role
	Template bool
}

// ParseName reads [NUMBER-]WORD[-MORE][[.gotmpl].yaml], and reports whether the name has that form.
func ParseName(base string) (Name, bool) {
	stem, extension, dotted := strings.Cut(base, ".")
	if dotted && extension != "yaml" && extension != "gotmpl.yaml" {
		return Name{}, false
	}
	name := Name{Title: stem, Role: RoleApply, Template: extension == "gotmpl.yaml"}
	if number, title, ok := strings.Cut(stem, "-"); ok && number != "" && strings.Trim(number, "0123456789") == "" && isTitle(title) {
		index, err := strconv.ParseInt(number, 10, 32)
		if err != nil {
			return Name{}, false
		}
		name.Numbered, name.Index, name.Title = true, int(index), title
	}
	if !isTitle(name.Title) {
		return Name{}, false
	}
	switch word, _, _ := strings.Cut(name.Title, "-"); strings.ToLower(word) {
	case "assert":
		name.Role = RoleAssert
	case "errors":
		name.Role = RoleError
	}
	return name, true
}

func isTitle(s string) bool {
	word, more, dashed := strings.Cut(s, "-")
	return word != "" && (!dashed || more != "")
}
