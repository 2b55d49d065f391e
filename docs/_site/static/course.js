// Whatever is too wide for the screen says that it scrolls, and can be scrolled from the keyboard.
{
  const WIDE = "div.math, p:has(> span.math):not(table p), .table-wrapper, .output.text_html, .highlight pre, .replay-caption";
  const mark = box => {
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    box.classList.toggle("more-right", scrolls && box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
    box.classList.toggle("more-left", scrolls && box.scrollLeft > 2);
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    if (box.matches("div.math")) box.parentElement.classList.toggle("scrolls", scrolls);
  };
  // An equation gets its size when it is typeset, and a folded one when it is unfolded.
  const sizes = new ResizeObserver(changes => changes.forEach(change => mark(change.target)));
  for (const box of document.querySelectorAll(WIDE)) {
    sizes.observe(box);
    box.addEventListener("scroll", () => mark(box), {passive: true});
  }
  document.addEventListener("replayed", event => mark(event.target.querySelector(".replay-caption")));
}

// A table's empty corner is no heading, though pandas and Markdown write it as one, and a screen reader says so.
{
  const clearCorners = part => {
    for (const corner of [...part.querySelectorAll("th")].filter(cell => !cell.textContent.trim())) {
      const {colSpan, rowSpan} = corner;
      corner.replaceWith(Object.assign(document.createElement("td"), {colSpan, rowSpan}));
    }
  };
  clearCorners(document);
  document.addEventListener("replayed", event => clearCorners(event.target));
}

// What the theme leaves unsaid to a screen reader.
document.querySelectorAll("p.caption[role=heading]").forEach(caption => caption.setAttribute("aria-level", 2));
document.querySelector("aside.sidebar-drawer")?.setAttribute("aria-label", "The course");
document.querySelector("aside.toc-drawer")?.setAttribute("aria-label", "This page");
document.querySelector("#search-results")?.insertAdjacentHTML("beforebegin", "<h1>Search</h1>");
for (const formula of document.querySelectorAll("th > p > .math:only-child")) {
  formula.before(Object.assign(document.createElement("span"), {className: "visually-hidden", textContent: "formula "}));
}
