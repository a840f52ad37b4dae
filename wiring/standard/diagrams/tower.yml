# Made by `tabletally wiring`.
options: {"bgcolor_connector": "#f4f6f8", "color_mode": "full"}
tweak: {"append": ["graph [label=<<b>In the dice tower</b><br/> > labelloc=t fontsize=22 pad=0.3 ranksep=1.1]"]}
connectors:
  X1: {"type": "<b>Raspberry Pi Pico</b>", "pins": [4, 5, 6, 7, 9, 10, 11, 19, 18, 20, 13, 21, 36, 38], "show_name": false, "show_pincount": false, "pinlabels": ["GP2", "GP3", "GP4", "GP5", "GP6", "GP7", "GP8", "GP14", "GND", "GP15", "GND", "GP16", "3V3 OUT", "GND"], "notes": "<i>Its USB cable goes to the Pi</i>"}
  X2: {"type": "<b>Keypad</b><br/>3 × 4 membrane", "pins": [1, 2, 3, 4, 5, 6, 7], "show_name": false, "show_pincount": false, "pinlabels": ["row 1", "row 2", "row 3", "row 4", "column 1", "column 2", "column 3"], "notes": "<i>Pin 1 is on the left,\nseen from the front</i>"}
  X3: {"type": "<b>Generate jumper</b>", "pins": [1, 2], "show_name": false, "show_pincount": false, "notes": "<i>Closed: the tower draws numbers</i>"}
  X4: {"type": "<b>Status LED</b>", "pins": ["+", "−"], "show_name": false, "show_pincount": false, "pinlabels": ["long leg", "short leg"]}
  X5: {"type": "<b>Break-beam pair</b>", "pins": ["white", "red", "black"], "show_name": false, "show_pincount": false, "pinlabels": ["the receivers'", "all eight", "all eight"], "notes": "<i>Four pairs: join all\nthe leads of each colour</i>"}
cables:
  W1: {"category": "bundle", "colors": ["BU", "BU", "BU", "BU", "OG", "OG", "OG"], "wirelabels": [" row", " row", " row", " row", " column", " column", " column"], "show_name": false, "show_wirecount": false}
  W2: {"category": "bundle", "colors": ["VT", "BK"], "wirelabels": [" generate", " GND"], "show_name": false, "show_wirecount": false}
  W3: {"category": "bundle", "colors": ["YE", "BK"], "wirelabels": [" <b>through 330 Ω</b>", " GND"], "show_name": false, "show_wirecount": false}
  W4: {"category": "bundle", "colors": ["WH", "RD", "BK"], "wirelabels": [" beam", " 3V3", " GND"], "show_name": false, "show_wirecount": false}
connections:
  - [{"X1": [4, 5, 6, 7, 9, 10, 11]}, {"W1": [1, 2, 3, 4, 5, 6, 7]}, {"X2": [1, 2, 3, 4, 5, 6, 7]}]
  - [{"X1": [19, 18]}, {"W2": [1, 2]}, {"X3": [1, 2]}]
  - [{"X1": [20, 13]}, {"W3": [1, 2]}, {"X4": ["+", "−"]}]
  - [{"X1": [21, 36, 38]}, {"W4": [1, 2, 3]}, {"X5": ["white", "red", "black"]}]
