"""From slips to the bytes that will be sent: merged, rationed, given keys and rendered."""
