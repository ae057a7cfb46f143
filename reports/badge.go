package reports

import (
	"fmt"
	"html"
	"io"
)

var badgeColors = map[Verdict]string{
	VerdictSuccess:    "#1a7f37",
	VerdictPartial:    "#9a6700",
	VerdictFailure:    "#cf222e",
	VerdictError:      "#8250df",
	VerdictIncomplete: "#8250df",
	VerdictSkipped:    "#6e7781",
}

// The texts are stretched to their boxes, so the badge looks right in any font.
const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="%[2]s">
  <title>%[2]s</title>
  <clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)">
    <rect width="%[1]d" height="20" fill="%[3]s"/>
    <rect width="68" height="20" fill="#444c56"/>
  </g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="6" y="14" textLength="56">reconform</text>
    <text x="74" y="14" textLength="%[4]d">%[5]s</text>
  </g>
</svg>
`

func writeBadge(w io.Writer, r *Report) error {
	all := r.counts()
	text := fmt.Sprintf("%s %d/%d", r.Verdict, all.Pass, all.Total())
	if r.Coverage != nil {
		text = fmt.Sprintf("%s: %s", r.Verdict, r.findingTotals())
	}
	if n := len(r.AllWarnings()); n > 0 {
		text += ", " + plural(n, "warning")
	}
	width := len(text) * 13 / 2
	_, err := fmt.Fprintf(w, badgeSVG, 80+width, html.EscapeString(r.Headline()), badgeColors[r.Verdict], width, text)
	return err
}
