// Making elements and files. Strings always become text, never markup.

export const data = JSON.parse(document.getElementById("data").textContent);

export function html(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

export function button(attributes, text, action) {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", action);
  return element;
}

/** A button that saves what `content` returns as a file of the given kind, "CSV" or "SVG". */
export function saveButton(kind, name, content) {
  const type = { CSV: "text/csv", SVG: "image/svg+xml" }[kind];
  const stem = name
    .replace(/[^\w]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 80);
  return button({ class: "save", "aria-label": `Save ${kind}: ${name}` }, `Save ${kind}`, () => {
    const href = URL.createObjectURL(new Blob([content()], { type }));
    html("a", { href, download: `${stem}.${kind.toLowerCase()}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
