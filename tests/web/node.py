"""Runs JavaScript in Node."""

import json
import subprocess


def in_node(folder, script, **values):
    """What the body of an async function returns. It has fleetrules.js's exports and the `values`.

    The process must end by itself, with whatever engines the script has left open.
    """
    program = f"""
        import {{ Refusal, start }} from {json.dumps((folder / "fleetrules.js").as_uri())};
        const {{ {", ".join(values)} }} = {json.dumps(values)};
        const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
        const outcome = (call) =>
          call.catch((e) => (e instanceof Refusal ? {{ ...e, message: e.message, cause: e.cause }} : e.name));
        console.log(JSON.stringify(await (async () => {{ {script} }})()));
    """  # noqa: E501
    done = subprocess.run(
        ["node", "--input-type=module"], input=program, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0 and not done.stderr, done.stderr[-2000:]
    return json.loads(done.stdout)
