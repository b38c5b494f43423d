// The baseline: LIBSVM compiled to wasm, at its default tolerance and cache size.

/**
 * @param {string} folder the libsvm-js package
 * @returns {Promise<(problem: string) => number>} fits a problem given as JSON, and returns the ms
 */
module.exports = async function load(folder) {
  const SVM = await require(folder);
  const kernels = { linear: SVM.KERNEL_TYPES.LINEAR, rbf: SVM.KERNEL_TYPES.RBF };
  return (problem) => {
    const { kernel, C, gamma, X, y } = JSON.parse(problem);
    const svm = new SVM({ kernel: kernels[kernel], cost: C, gamma, quiet: true });
    const started = performance.now();
    svm.train(X, y);
    const elapsed = performance.now() - started;
    svm.free();
    return elapsed;
  };
};
