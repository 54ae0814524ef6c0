openapi: 3.0.3
info: {title: Doorstep Sales and Lettings, version: '1.0', description: Used by negotiators in all branches.}
paths:
  /sales/{id}/release-keys:
    post:
      operationId: release_keys
      summary: Let the buyer have the keys once the seller's solicitor confirms funds
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                confirmed_by: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  key_hook: {type: string}
  /buyers/{id}/screening:
    post:
      operationId: screen_buyer
      summary: Screen a person against sanctions and PEP lists
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                full_name: {type: string}
                date_of_birth: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  hits:
                    type: array
                    items: {}
  /chains/{id}/weakest-link:
    get:
      operationId: weakest_link
      summary: The sale most likely to collapse the chain
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  sale_id: {type: string}
                  reason: {type: string}
  /homes/{id}/photos:
    post:
      operationId: upload_photo
      summary: Upload a photo
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                file: {type: string}
                caption: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  photo_id: {type: string}
  /homes:
    get:
      operationId: search_homes
      summary: Search properties for sale
      parameters:
      - name: area
        in: query
        schema: {type: string}
      - name: max_price
        in: query
        schema: {type: integer}
      - name: min_beds
        in: query
        schema: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  homes:
                    type: array
                    items: {}
  /enquiries:
    post:
      operationId: capture_lead
      summary: Save a new sales lead
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                email: {type: string}
                phone: {type: string}
                source: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lead_id: {type: string}
  /chains/{id}/moving-day:
    post:
      operationId: agree_moving_day
      summary: Find a completion date every household and lender can meet
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                earliest: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  date: {type: string}
  /diary:
    post:
      operationId: add_diary_entry
      summary: Put an event in a calendar and invite people
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                start: {type: string}
                end: {type: string}
                attendees:
                  type: array
                  items: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  event_id: {type: string}
  /withdrawn/{id}/fee-claim:
    post:
      operationId: claim_fee
      summary: Claim commission where a buyer we introduced bought privately
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                buyer_id: {type: string}
                viewing_date: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  fee: {type: number}
  /valuation:
    get:
      operationId: estimate_value
      summary: Automated value estimate for an address
      parameters:
      - name: address
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  estimate: {type: integer}
                  low: {type: integer}
                  high: {type: integer}
  /boards/overdue:
    post:
      operationId: sweep_boards
      summary: Flag Sold boards standing past the legal limit for collection
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                branch: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  boards:
                    type: array
                    items: {}
  /diary/gaps:
    get:
      operationId: find_gaps
      summary: When colleagues are free or busy
      parameters:
      - name: staff
        in: query
        schema:
          type: array
          items: {}
      - name: from
        in: query
        schema: {type: string}
      - name: to
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  busy:
                    type: array
                    items: {}
  /mail:
    post:
      operationId: send_mail
      summary: Send a templated email
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                to: {type: string}
                template: {type: string}
                values: {type: object}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  message_id: {type: string}
