/** An error of the API, with the fields of its body. The `status` is 0 if no answer came from the engine. */
export class Refusal extends Error {
  name = "Refusal";

  /** @param {{ error: string, message: string, diagnostics?: object[], violations?: object[], cause?: unknown }} body */
  constructor({ error, message, diagnostics = [], violations = [], cause }, status = 0) {
    super(message, { cause });
    this.status = status;
    this.error = error;
    this.diagnostics = diagnostics;
    this.violations = violations;
  }
}
