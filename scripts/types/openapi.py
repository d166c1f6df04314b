"""Prints the HTTP API's OpenAPI schema, without starting a server."""

import json
from unittest.mock import Mock

from fleetrules.web.app import create_app

# Only requests would use these two.
print(json.dumps(create_app(services=Mock(), hosts=Mock()).openapi()))
