"use strict";
const form = document.getElementById("filters");
const fields = form.elements;
const rows = Array.from(document.querySelectorAll("#rows .row"), (element) => ({
  element,
  data: element.dataset,
  requirements: element.dataset.requirement.split(" "),
  // As a text field would hold it.
  obligation: element.dataset.obligation.replaceAll("\n", ""),
  words: Array.from(element.querySelectorAll("summary, .text, figcaption code"))
    .map((part) => part.textContent.toLowerCase())
    .join(" "),
}));

function filter() {
  const text = fields.text.value.trim();
  const exact = /^"(.+)"$/.exec(text)?.[1];
  const words = text.toLowerCase().split(/\s+/);
  const [status, requirement, name] = ["status", "requirement", "package"].map(
    (field) => fields[field].value,
  );
  const failing = fields.failing.checked;
  let shown = 0;
  for (const row of rows) {
    const matches =
      (exact ? row.obligation === exact : words.every((word) => row.words.includes(word))) &&
      (!status || row.data.status === status) &&
      (!requirement || row.requirements.includes(requirement)) &&
      (!name || row.data.package === name) &&
      (!failing || "fails" in row.data);
    row.element.hidden = !matches;
    shown += matches;
  }
  // A printout has no form, so this line must say that rows are missing, and why.
  const chosen = [
    text,
    status,
    requirement && `requirement ${fields.requirement.selectedOptions[0].text}`,
    name,
    failing && "fails the run",
  ].filter(Boolean);
  const total = `${rows.length} ${rows.length === 1 ? "row" : "rows"}`;
  document.getElementById("shown").textContent = chosen.length
    ? `${shown} of ${total}, filtered by: ${chosen.join("; ")}`
    : total;
}

function choose(data) {
  fields.text.value = data.filterText ?? "";
  fields.status.value = data.filterStatus ?? "";
  fields.requirement.value = data.filterRequirement ?? "";
  fields.package.value = data.filterPackage ?? "";
  fields.failing.checked = "filterFailing" in data;
  filter();
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches(".row")) return;
  if (target.hidden) choose({});
  target.open = true;
  target.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  choose({});
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  if (Object.keys(link.dataset).some((key) => key.startsWith("filter"))) choose(link.dataset);
  reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
// A browser may put the form's last values back after a reload.
addEventListener("pageshow", filter);
reveal(location.hash);

let opened = [];
addEventListener("beforeprint", () => {
  opened = document.querySelectorAll("details[data-printed]:not([open])");
  opened.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => opened.forEach((details) => (details.open = false)));
