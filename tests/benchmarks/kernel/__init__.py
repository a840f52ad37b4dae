"""From an edge on a real kernel's GPIO to an MQTT subscriber, on the virtual Pi."""
