function partners(sentence) {
  if (sentence.dataset.links === undefined) {
    return [...sentence.closest("article").querySelectorAll(`[data-links~="${sentence.id}"]`)];
  }
  return sentence.dataset.links.split(" ").filter(Boolean).map((id) => document.getElementById(id));
}

function bringIntoPane(sentence) {
  const pane = sentence.closest(".abstract");
  if (!pane) return;
  const box = sentence.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const top = Math.max(frame.top, 0);
  if (box.top < top || box.bottom > Math.min(frame.bottom, innerHeight)) pane.scrollTop += box.top - top - 40;
}

function light(event) {
  document.querySelectorAll(".lit").forEach((old) => old.classList.remove("lit"));
  const sentence = event.target.closest(".sentence") || document.activeElement.closest(".sentence");
  if (!sentence) return;
  const linked = partners(sentence);
  [sentence, ...linked].forEach((one) => one.classList.add("lit"));
  if (linked.length && sentence.contains(event.target)) bringIntoPane(linked[0]);
}

// In a notebook's frame, a plain #link would load the notebook's own address.
function jump(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || location.protocol !== "about:") return;
  event.preventDefault();
  const target = document.getElementById(link.getAttribute("href").slice(1));
  target.scrollIntoView({ block: target.matches(".sentence") ? "center" : "start" });
  target.focus();
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
document.addEventListener("click", jump);
