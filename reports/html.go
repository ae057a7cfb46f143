package reports

import (
	"html/template"
	"io"
)

var page = template.Must(template.New("page").Parse(`<!doctype html>
<meta charset="utf-8">
<title>{{.Headline}}</title>
<h1>{{.Headline}}</h1>
{{range .Scenarios}}<h2>{{.Profile}}/{{.Name}}: {{.Result}}</h2><pre>{{$.Explain . 100}}</pre>{{end}}
`))

func writeHTML(w io.Writer, r *Report) error { return page.Execute(w, r) }
