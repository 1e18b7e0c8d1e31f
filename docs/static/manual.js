// On a phone, manual.css shows each cell under its column's heading.
addEventListener("DOMContentLoaded", () => {
  for (const table of document.querySelectorAll("table.docutils:has(th:nth-child(3))")) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
    for (const cell of table.querySelectorAll("td:not(:first-child)")) {
      if (cell.textContent.trim()) cell.dataset.heading = headings[cell.cellIndex];
    }
  }
});
