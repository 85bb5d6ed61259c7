// Send the form a moment after each change, and show only the newest answer.
const form = document.getElementById("playground");
const result = document.getElementById("result");
let timer;
let request;

async function update() {
  request?.abort();
  request = new AbortController();
  const url = new URL(location.href);
  url.searchParams.set("fragment", "");
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(url, { method: "POST", body, signal: request.signal });
    if (response.ok) result.innerHTML = await response.text();
    else result.textContent = `The service answered ${response.status}. Copy your text, then reload.`;
  } catch (error) {
    if (error.name !== "AbortError") result.textContent = "The service does not answer.";
  }
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(update, 200);
});
