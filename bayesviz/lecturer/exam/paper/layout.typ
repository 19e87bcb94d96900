// The look of every page in this folder. After a change, run `bayesviz typeset` on the folder.

#let grey = luma(90)

#let sheet(title: "", language: "en", size: "a4", fonts: (), page-of: none, body) = {
  set document(title: title)
  // In Chinese, quotation marks and dashes come from the Chinese font.
  let latin = name => if language == "zh" { (name: name, covers: "latin-in-cjk") } else { name }
  set text(font: (..fonts.slice(0, 2).map(latin), ..fonts.slice(2)), lang: language, size: 11pt)
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts))
  show raw: set text(font: ("DejaVu Sans Mono", ..fonts))
  show raw.where(block: true): pad.with(left: 1em)
  set math.mat(column-gap: 0.9em)
  show math.mat: math.display
  set par(leading: 0.7em)
  set list(marker: none, spacing: 0.9em)
  show list: items => {
    show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
    items
  }
  set table(stroke: 0.4pt + grey, inset: 6pt, align: horizon)
  show table: set block(breakable: false)
  // A formula that is too wide shrinks, so that none of it is cut off.
  show math.equation.where(block: true): formula => layout(room => {
    let excess = measure(formula).width / room.width
    if excess <= 1 { block(width: 100%, formula) } else {
      scale(100% / excess, reflow: true, box(width: excess * room.width, formula))
    }
  })
  set page(paper: size, margin: (x: 2.2cm, y: 2.2cm), footer: context {
    set text(size: 9pt)
    let versions = query(selector(<version>).before(here()))
    if versions != () { versions.last().value }
    h(1fr)
    page-of(counter(page).get().first(), counter(page).final().first())
  })
  body
}

#let head(title, label, total) = {
  [#metadata(label) <version>]
  grid(
    columns: (1fr, auto),
    gutter: 1em,
    align: (left + horizon, right + horizon),
    text(size: 17pt, weight: "bold", title),
    box(stroke: 0.8pt, inset: 7pt, strong(label)),
  )
  total
}

#let blank(label) = [#label #h(0.4em) #box(width: 1fr, stroke: (bottom: 0.5pt))]

#let student(name, id) = block(above: 2.4em, below: 1.6em, grid(
  columns: (3fr, 2fr),
  gutter: 1.5em,
  blank(name), blank(id),
))

#let instructions(words) = block(width: 100%, stroke: 0.4pt + grey, inset: 9pt, words)

#let picture(file, size: 100%) = align(center, scale(size, reflow: true, image(file)))

#let question-line(label, points) = block(sticky: true, below: 0.9em, {
  line(length: 100%, stroke: 0.4pt + grey)
  v(-0.5em)
  [#strong(label) #h(1fr) #points]
})

// A question stays on one page with its room for working, if one page can hold them.
#let question(label, points, room: 5cm, answer: none, body) = {
  let whole = {
    question-line(label, points)
    body
    block(height: room + 1.5em, spacing: 0pt)
    if answer != none { align(right, box(width: 55%, blank(answer))) }
  }
  v(0.6em)
  layout(space => {
    let is-tall = measure(whole, width: space.width).height > space.height
    block(breakable: is-tall, width: 100%, whole)
  })
}

// The rest is for the key.

// A formula in a table takes its full height, and shrinks to fit its cell.
#let fitted(formula) = layout(room => {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  let width = measure(formula).width
  if width <= room.width { formula } else {
    scale(room.width / width * 100%, reflow: true, box(width: width + 1pt, formula))
  }
})

#let answers(..cells) = {
  show table: set block(breakable: true)
  show table.cell.where(y: 0): strong
  let rows = cells.pos().chunks(4).map(row => (..row.slice(0, 3), fitted(row.last())))
  table(columns: (auto, auto, auto, 1fr), ..rows.flatten())
}

#let worked(label, points, asked, body) = {
  v(0.6em)
  question-line(label, points)
  block(stroke: (left: 1.5pt + luma(180)), inset: (left: 9pt, y: 3pt), text(size: 9.5pt, asked))
  body
}

// Pairs of a formula and its words.
#let steps(..cells) = layout(room => {
  let rows = cells.pos().chunks(2)
  let widest = calc.max(..rows.map(row => measure(row.first()).width))
  grid(
    columns: (calc.min(widest + 1pt, room.width * 0.6), 1fr),
    column-gutter: 1.5em,
    row-gutter: 0.9em,
    align: horizon,
    ..rows.map(((line, why)) => (fitted(line), text(size: 9.5pt, why))).flatten(),
  )
})

#let mistakes(label, ..cells) = {
  set text(size: 9.5pt)
  block(sticky: true, emph(label))
  steps(..cells)
}
