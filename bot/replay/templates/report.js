// Show one card at a time. The address holds the rule and the position, as in #remind/3.
const section = document.getElementById("cards");
const cards = [...section.querySelectorAll("article")];
const isOf = (rule) => (element) => element.dataset.rules.split(" ").includes(rule);
const cardsOf = (rule) => cards.filter(isOf(rule));
const links = [...document.querySelectorAll("nav a")];
const [previous, next] = ["previous", "next"].map((id) => document.getElementById(id));
let rule, position;

function show() {
  const first = links.map((link) => link.hash.slice(1)).find((name) => cardsOf(name).length);
  const [name, number] = location.hash.slice(1).split("/");
  rule = name || first;
  const own = cardsOf(rule);
  position = Math.min(Math.max(1, Number(number) || 1), own.length);
  const card = own[position - 1];
  section.querySelector(".shown")?.classList.remove("shown");
  card?.classList.add("shown");
  for (const link of links) link.ariaCurrent = link.hash === `#${rule}` ? "true" : null;
  document.getElementById("position").textContent = `${position} of ${own.length}`;
  previous.disabled = position <= 1;
  next.disabled = position >= own.length;
  const marks = [...(card?.querySelectorAll("mark") ?? [])];
  for (const each of marks) each.classList.toggle("other", !isOf(rule)(each));
  const mark = marks.find(isOf(rule));
  if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
  const text = mark?.closest("pre");
  if (text) text.scrollTop = mark.offsetTop - text.clientHeight / 3;
}

previous.onclick = () => location.replace(`#${rule}/${position - 1}`);
next.onclick = () => location.replace(`#${rule}/${position + 1}`);
addEventListener("keydown", (event) => {
  if (!event.altKey && !event.metaKey) ({ ArrowLeft: previous, ArrowRight: next })[event.key]?.click();
});
addEventListener("hashchange", show);
section.classList.add("stepping");
document.getElementById("stepper").hidden = !cards.length;
show();
