/** Okabe and Ito's colours. Whatever a colour says, a word, a sign, a dash or a shade of grey says too. */
export const STYLE = `
@page { size: A4; margin: 14mm 14mm 16mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt sans-serif; color: #555 } }
* { box-sizing: border-box; margin: 0 }
html { font: 14px/1.4 system-ui, "Segoe UI", "Liberation Sans", sans-serif; color: #16191d; background: #fff; print-color-adjust: exact }
body { max-width: 76rem; margin: auto; padding: 2.5rem 2rem; font-variant-numeric: tabular-nums }
@media print { html { font-size: 8.8pt } body { padding: 0; max-width: none } }
h1 { font-size: 2rem; line-height: 1.15 }
h1, h3, dd, .words { overflow-wrap: break-word }
h2 { font-size: 1.25rem; margin: 1.9rem 0 .6rem; padding-bottom: .2rem; border-bottom: 1.5px solid; break-after: avoid }
h3 { font-size: 1.05rem }
.rest { margin: 1rem 0 .2rem; break-after: avoid }
a { color: inherit }
.note, figcaption, dt, th, .kicker { color: #50565e }
.note, figcaption { font-size: .88rem }
.note { margin: .4rem 0 }
h2 + .note { break-after: avoid }
.kicker { text-transform: uppercase; letter-spacing: .08em; font-size: .88rem }
.summary { margin: .9rem 0 1.2rem; padding: .6rem .9rem; background: #f1f3f5; font-size: 1.1rem }
.caution { margin-top: .6rem; padding: .35rem .9rem; border: 1.5px solid #e69f00; border-left-width: .5rem; background: #fdf3dc }
.summary .grade { margin: .3rem .3rem 0 0 }
.overview { display: grid; grid-template-columns: minmax(0, 1fr) 38%; gap: 2rem; align-items: start }
.overview table { margin-top: .8rem }
.overview td { padding-block: .12rem }
.overview td:last-child { min-width: 7.5rem }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .18rem 1.2rem }
.map svg { border: 1px solid #50565e; font-weight: 600 }
.place { fill: #e69f00; fill-opacity: .12; stroke: #e69f00; stroke-width: 1.5px; vector-effect: non-scaling-stroke }
.place.pause { fill: #7a2a00; stroke: #7a2a00 }
.place.continue { fill: none; stroke: #50565e; stroke-dasharray: 3 2; stroke-width: 1px }
.number circle, .leader { fill: #f7cd6e; stroke: #16191d; stroke-width: .5px; vector-effect: non-scaling-stroke }
.number.pause text { fill: #fff }
.number.pause circle { fill: #7a2a00 }
svg { display: block; width: 100% }
table { width: 100%; border-collapse: collapse }
th { font-size: .88rem; white-space: nowrap; border-bottom: 1px solid #8a9099 }
th, td { padding: .3rem 1rem .3rem 0; text-align: left; vertical-align: baseline }
td { border-bottom: 1px solid #dde0e4 }
td.words { max-width: 38rem }
.name { display: block; max-width: 12rem }
.aside { display: block; font-size: .88rem; color: #50565e }
.summary .reviewers { margin: .4rem 0 0 }
.unreviewed { font-style: italic; color: #50565e }
tr, article, .sign { break-inside: avoid }
.figure { text-align: right; white-space: nowrap; width: 1% }
.grade { display: inline-block; padding: 0 .5em; border: 1.5px solid #16191d; border-radius: .25em; font-size: .92rem; font-weight: 600; white-space: nowrap }
.grade.good { border-color: #0072b2; color: #005a8d; background: #fff }
.grade.review { border-color: #e69f00; background: #f7cd6e }
.grade.unverified { border-style: dashed; background: #fff }
.grade.incomplete { border-color: #50565e; background: #50565e; color: #fff }
.grade.reject { border-color: #7a2a00; background: #7a2a00; color: #fff }
article { padding: .7rem 0; border-bottom: 1px solid #dde0e4 }
article h3 .grade { margin-left: .6rem }
.plots { display: grid; grid-template-columns: repeat(3, 1fr); gap: .8rem }
.plots figcaption { text-align: center }
.incident { display: grid; grid-template-columns: minmax(0, 1fr) 47%; gap: 1.5rem }
.incident dl { margin-top: .4rem }
.plot, .timeline { font-size: 26px; fill: #50565e }
.title { font-weight: 600; fill: #16191d }
path { fill: none; stroke-linejoin: round }
.rule { stroke: #dde0e4; stroke-width: 1.5 }
.axis { stroke: #50565e; stroke-width: 2 }
.measured { stroke: #004c8c; stroke-width: 3; stroke-linecap: round }
.reference { stroke: #b9bec5; stroke-width: 9; stroke-linecap: round }
.limit { stroke: #d55e00; stroke-width: 2.5; stroke-dasharray: 10 8 }
path.unjudged { fill: url(#hatch); stroke: #50565e; stroke-width: 1.5 }
path.judged { fill: #a9cde6 }
path.marked, path.alarm, path.recoat { fill: #e69f00 }
path.continue { fill: #fff; stroke: #8a9099; stroke-width: 2 }
path.pause { fill: #7a2a00 }
path.operator { fill: #16191d }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.3rem; margin: .4rem 0; font-size: .88rem; break-after: avoid }
.legend svg { display: inline; width: 2em; margin-right: .4em }
.sign { display: grid; grid-template-columns: 3fr 3fr 2fr; gap: 3.2rem 2rem; padding-top: 3rem }
.sign span { border-top: 1px solid; font-size: .88rem; color: #50565e }
.sign .wide { grid-column: 1 / -1 }
.last { break-inside: avoid }
@media screen and (max-width: 640px) { body { padding: 1rem } .overview, .plots, .incident { grid-template-columns: minmax(0, 1fr) } table { display: block; overflow-x: auto } }
`;
