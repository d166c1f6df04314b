"""Texts with a cursor in them."""

from fleetrules.editing.document import Document
from fleetrules.language.sources import Finder
from fleetrules.spans import Source

CURSOR = "‸"
HEAD = 'ruleset t\nextends russian\nparam margin = 2\nregion bay = "A1:B2"\n'
# The `.rules` files of other programs.
FOREIGN = {
    "firestore": """\
rules_version = '2';
service cloud.firestore {
  function isOwner(ship) {
    let owner = ship.data.owner;
    return request.auth.uid == owner;
  }
  match /boards/{raft} {
    allow read: if true;
  }
}
""",
    "firestore 1": "service firebase.storage {\n  match /b/{bucket}/o { allow read; }\n}\n",
    "udev": '# A ruleset for the board\nSUBSYSTEM=="usb", ATTR{idVendor}=="2341", MODE="0666"\n',
    "snort": 'drop tcp any any -> $HOME_NET 23 (msg:"telnet"; sid:1;)\n',
    "polkit": "// Let all mount.\npolkit.addRule(function(action, subject) {\n});\n",
    "audit": "-D\n-w /etc/hosts -p wa\n",
    "iptables": "*filter\n:INPUT DROP [0:0]\nCOMMIT\n",
    "openhab": 'rule "Lamp"\nwhen\n    Item Door changed\nthen\n    Lamp.sendCommand(ON)\nend\n',
    "prometheus": "groups:\n  - name: fleet\n    rules:\n      - alert: Down\n",
}


def document(text):
    return Document(Source("t", text), Finder())


def at_cursor(text, head=HEAD):
    text = head + text
    return document(text.replace(CURSOR, "")), text.index(CURSOR)
