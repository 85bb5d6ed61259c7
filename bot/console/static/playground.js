// Keep the work in this browser, and show what the service makes of it a moment after each change.
const form = document.getElementById("playground");
const result = document.getElementById("result");
const numbers = document.getElementById("numbers");
const editor = form.elements.rules;
const key = `playground ${new URLSearchParams(location.search).get("repository") ?? ""}`;
let timer;
let request;

// Each tab has its own work. A new tab starts from what was last typed in any.
const saved = () => JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "{}");

function save(field) {
  for (const storage of [sessionStorage, localStorage]) {
    const work = { ...JSON.parse(storage.getItem(key) ?? "{}"), [field.name]: field.value };
    // Unchanged rules are not kept, so that they follow those in force.
    if (work.rules === editor.defaultValue) delete work.rules;
    storage.setItem(key, JSON.stringify(work));
  }
}

function restore() {
  const work = saved();
  sessionStorage.setItem(key, JSON.stringify(work));
  for (const [name, value] of Object.entries(work)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
}

function layOut() {
  numbers.textContent = editor.value.split("\n").map((_, index) => index + 1).join("\n");
  numbers.scrollTop = editor.scrollTop;
  for (const field of form.querySelectorAll("[data-for]")) {
    field.hidden = !field.dataset.for.split(" ").includes(form.elements.on.value);
  }
  for (const field of form.querySelectorAll("[data-in]")) {
    field.hidden = field.dataset.in !== form.elements.kind.value;
  }
}

async function update(button) {
  request = new AbortController();
  const url = new URL(location.href);
  url.searchParams.set("fragment", "");
  try {
    const body = new URLSearchParams(new FormData(form, button));
    const response = await fetch(url, { method: "POST", body, signal: request.signal });
    if (response.ok) result.innerHTML = await response.text();
    else result.textContent = `The service answered ${response.status}. Reload; your work is kept.`;
  } catch (error) {
    if (error.name === "AbortError") return;
    result.textContent = "The service does not answer.";
  }
  result.ariaBusy = null;
  const mark = result.querySelector(".text mark");
  const text = mark?.closest("pre");
  if (text) text.scrollTop = mark.offsetTop - text.clientHeight / 3;
}

// With a button, its name is sent too.
function changed(button) {
  layOut();
  result.ariaBusy = "true"; // it is dimmed while it is for other input
  request?.abort();
  clearTimeout(timer);
  timer = setTimeout(update, 200, button);
}

function goToLine(number) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  const lineHeight = parseFloat(getComputedStyle(editor).lineHeight);
  editor.scrollTo(0, (number - 1) * lineHeight - editor.clientHeight / 3);
}

form.addEventListener("input", (event) => {
  changed();
  save(event.target);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  changed(event.submitter);
});
form.addEventListener("reset", (event) => {
  event.preventDefault();
  if (editor.value !== editor.defaultValue && !confirm("Discard your changes to the rules?")) return;
  editor.value = editor.defaultValue;
  changed();
  save(editor);
});
editor.addEventListener("scroll", () => (numbers.scrollTop = editor.scrollTop));
result.addEventListener("click", (event) => {
  const line = event.target.closest("[data-line]")?.dataset.line;
  if (line) goToLine(Number(line));
});
document.getElementById("download").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([editor.value], { type: "application/yaml" }));
  link.download = "followup.yaml";
  link.click();
});
// This also runs after Back, when the browser may show the page as it was left.
addEventListener("pageshow", () => {
  restore();
  changed();
});
