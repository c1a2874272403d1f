# The shop's messages
en:
  common: &common
    save: Save changes  # a button
    enabled: true
  page:
    <<: *common
    car_html: 'She bought a <b>red</b> car for %{name}.'
    question: Are you ready?
    help: >-
      The door is open, and the house
      is small.

      The cat is black.
    address: |
      First floor
      Second door
    colours: [Red, Green]
    order:
      - :day
      - :month
  files:
    one: One file was deleted.
    other: "%{count} files were deleted."
