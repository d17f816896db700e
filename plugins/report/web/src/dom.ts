// All text reaches the page through here or textContent, and never as markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (element === null) throw new Error(`the page has lost its part "${id}"`);
  return element as T;
}

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, className = "", ...children: (Node | string)[]): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className !== "") element.className = className;
  element.append(...children);
  return element;
}

export function button(className: string, click: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const element = make("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", click);
  return element;
}

/** Sets an element's text, and hides it if there is none. */
export function say(id: string, text: string): void {
  byId(id).textContent = text;
  byId(id).hidden = text === "";
}

/** Replaces a container's children. The keyboard's focus stays on the control with the same data-key. */
export function refill(container: HTMLElement, children: Node[]): void {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && container.contains(focused) ? focused.dataset.key : undefined;
  container.replaceChildren(...children);
  if (key !== undefined) container.querySelector<HTMLElement>(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

const grouped = new Intl.NumberFormat("en");

export function number(n: number): string {
  return grouped.format(n);
}

export function count(n: number, noun: string): string {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}
