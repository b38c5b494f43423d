/** Whether a figure on this page is waiting for Python, which other work would hold up. */
export function isWaking() {
  return !!document.querySelector('[data-starting-python], boundary-lab[status="waking"]');
}
