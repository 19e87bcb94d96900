// Where the reader is on a page, in terms that hold in every language.
//
// Editions have the same cells under the same ids, and as a rule the same pieces in each cell: paragraphs,
// rows of tables and so on. A place is a cell, one of its pieces, and how far down that piece the reader is.

const CELLS = '[id^="cell-"]:is(.bv-place, .bv-cell, .bv-bar, .bv-opening)';
const PIECES = "h1, h2, h3, h4, p, li, tr, dt, summary, pre, div.math, .bv-source, .bv-outputs, .bv-hero";
const WHOLE = ".bv-bar, .bv-cell, .bv-hero, .bv-card, .bv-route, .bv-another, .bv-practice, .bv-predictions"; // whose insides change as the reader works
const EYE = 100; // pixels below the top of the window, clear of the header

// Each cell's pieces, by its id. The title belongs to the first.
function piecesByCell() {
  let pieces = [];
  const cells = new Map([["cell-0", pieces]]);
  for (const node of document.querySelectorAll(`article :is(${CELLS}, ${PIECES}, .bv-route)`)) {
    if (node.matches(CELLS) && !cells.has(node.id)) cells.set(node.id, (pieces = []));
    const whole = node.parentElement.closest(WHOLE);
    const isOwn = !whole || (node.parentElement.matches(".bv-cell") && node.matches(".bv-source, .bv-outputs"));
    if (isOwn && !node.matches(CELLS)) pieces.push(node);
  }
  return cells;
}

function placeOfFirst(isWanted) {
  for (const [cell, pieces] of piecesByCell()) {
    const piece = pieces.findIndex(isWanted);
    if (piece >= 0) return [{ cell, piece, of: pieces.length }, pieces[piece]];
  }
  return [];
}

// The place of a block, such as the first of a slide.
export function placeOf(block) {
  return placeOfFirst((piece) => block.contains(piece) || piece.contains(block))[0];
}

const isShown = (node) => node.offsetHeight > 0 && !node.closest("details:not([open]) > :not(summary)");

// The place at the top of the window, or nothing at the top of the page.
export function placeInView() {
  if (scrollY === 0) return undefined;
  const [place, piece] = placeOfFirst((piece) => isShown(piece) && piece.getBoundingClientRect().bottom > EYE);
  if (!place) return undefined;
  const { top, height } = piece.getBoundingClientRect();
  return { ...place, down: Number((Math.max(EYE - top, 0) / height).toFixed(3)), gap: Math.round(Math.max(top - EYE, 0)) };
}

// Where a translation has more or fewer pieces, it is the one as far through the cell.
export function pieceAt({ cell, piece, of }) {
  const pieces = piecesByCell().get(cell) ?? [];
  return pieces[Math.floor(((piece + 0.5) * pieces.length) / of)] ?? document.getElementById(cell);
}

export function scrollToPlace(place) {
  const piece = pieceAt(place);
  if (!piece) return;
  const folded = piece.closest("details:not([open]) > :not(summary)");
  if (folded) folded.parentElement.open = true;
  const { top, height } = (isShown(piece) ? piece : piece.parentElement).getBoundingClientRect();
  scrollBy({ top: top + (place.down ?? 0) * height - (place.gap ?? 0) - EYE, behavior: "instant" });
}

// How many of the page's sections have begun by a place.
export function sectionAt(place) {
  const piece = place && pieceAt(place);
  const hasBegun = (heading) => heading === piece || heading.compareDocumentPosition(piece) & Node.DOCUMENT_POSITION_FOLLOWING;
  return piece ? [...document.querySelectorAll("article section > h2")].filter(hasBegun).length : 0;
}

// A lesson that has gained cells since a place was noted has other numbers for the later ones. If that takes the place
// out of its section, the section's heading stands in.
export function withinSection(place, section) {
  if (section === undefined || (pieceAt(place) && sectionAt(place) === section)) return place;
  const heading = document.querySelectorAll("article section > h2")[section - 1];
  return heading && placeOf(heading);
}

// A link to a place ends in #cell-12&with=JSON, so it needs no storage, and any browser can find the cell.
export function fragment({ place, section, figures = {}, slide }) {
  if (!place && !Object.keys(figures).length) return "";
  return `#${place?.cell ?? "cell-0"}&with=${encodeURIComponent(JSON.stringify({ place, section, figures, slide }))}`;
}

// What the link that led here carried. The address is left with the cell alone.
export function takeArrival() {
  const [, cell, carried] = location.hash.match(/^#(cell-\d+)&with=(.*)$/) ?? [];
  if (!cell) return {};
  history.replaceState(null, "", cell === "cell-0" ? location.pathname : `#${cell}`);
  try {
    return { ...JSON.parse(decodeURIComponent(carried)) };
  } catch {
    return { place: { cell } }; // the link was cut short
  }
}
