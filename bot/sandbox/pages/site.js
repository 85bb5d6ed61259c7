// Show the App's answer as it arrives, without disturbing what is being typed.
const thread = document.getElementById("thread");
let shown = null;

async function refresh() {
  try {
    const html = await (await fetch("?fragment")).text();
    if (html !== shown) thread.innerHTML = shown = html;
    setTimeout(refresh, 500);
  } catch {
    thread.insertAdjacentHTML("beforeend", '<p class="muted">The demo has stopped.</p>');
  }
}

if (thread) refresh();
