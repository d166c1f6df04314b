"""`install_lowest.py PYTHON PACKAGE` installs it with the lowest versions that it declares.

pip cannot choose those, and uv does not read pip's configuration, so this passes that on.
"""

import ast
import os
import subprocess
import sys

# pip's settings, with uv's variable for each and what parts its values.
VARIABLES = {
    "index-url": ("UV_DEFAULT_INDEX", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "proxy": ("ALL_PROXY", " "),
}

listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
settings = dict(line.split("=", 1) for line in listed.splitlines())
# Like pip, trust the system's certificates and take a version from whichever index has it.
environment = os.environ | {"UV_SYSTEM_CERTS": "1", "UV_INDEX_STRATEGY": "unsafe-best-match"}
for section in ("global", "install", ":env:"):
    for key, (variable, separator) in VARIABLES.items():
        if value := settings.get(f"{section}.{key}"):
            environment[variable] = separator.join(ast.literal_eval(value).split())

python, package = sys.argv[1:]
install = ["pip", "install", "--quiet", "--resolution", "lowest-direct", "--python", python]
sys.exit(subprocess.call([sys.executable, "-m", "uv", *install, package], env=environment))
