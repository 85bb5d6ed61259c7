// Show the App's answer as it arrives, and keep what is being typed.
const thread = document.getElementById("thread");
const form = document.getElementById("write");
const draft = `draft ${location.pathname}`;
let shown = null;

async function refresh() {
  try {
    const html = await (await fetch("?fragment")).text();
    const isEditing = thread.querySelector("details[open]");
    if (html !== shown && !isEditing) thread.innerHTML = shown = html;
    setTimeout(refresh, 500);
  } catch {
    thread.insertAdjacentHTML("beforeend", '<p class="muted">The demo has stopped.</p>');
  }
}

function keepDraft() {
  sessionStorage.setItem(draft, JSON.stringify(Object.fromEntries(new FormData(form))));
}

for (const [name, value] of Object.entries(JSON.parse(sessionStorage.getItem(draft) ?? "{}"))) {
  form.elements[name].value = value;
}
form.addEventListener("input", keepDraft);
form.addEventListener("submit", () => sessionStorage.removeItem(draft));
for (const button of form.querySelectorAll("[data-text]")) {
  button.addEventListener("click", () => {
    form.elements.body.value = button.dataset.text;
    if (form.elements.as) form.elements.as.value = button.dataset.role;
    form.elements.body.focus();
    keepDraft();
  });
}
if (thread) refresh();
