openapi: 3.0.3
info: {title: Stay Services, version: '1.0', description: Reservations and property operations across our hotels.}
paths:
  /availability:
    get:
      operationId: find_rooms
      summary: Find available rooms and rates
      parameters:
      - name: city
        in: query
        schema: {type: string}
      - name: arrival
        in: query
        schema: {type: string}
      - name: departure
        in: query
        schema: {type: string}
      - name: adults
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
                  hotel_code: {type: string}
                  room_type: {type: string}
                  nightly_rate: {type: number}
  /folios/{id}/card-hold:
    post:
      operationId: hold_card
      summary: Authorise an amount on the guest's card without capturing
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
                amount: {type: number}
                currency: {type: string}
                card_token: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  auth_id: {type: string}
  /fx:
    get:
      operationId: fx_rate
      summary: Today's exchange rate
      parameters:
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
                  rate: {type: number}
  /guests/{id}/text:
    post:
      operationId: text_guest
      summary: Send the guest an SMS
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
                body: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  message_id: {type: string}
  /hotels/{code}/breakfast-load:
    get:
      operationId: breakfast_load
      summary: Expected breakfast covers by quarter hour
      parameters:
      - name: code
        in: path
        required: true
        schema: {type: string}
      - name: date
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
                  covers:
                    type: array
                    items: {}
  /hotels/{code}/linen/reconcile:
    post:
      operationId: reconcile_linen
      summary: Compare linen sent to the laundry with what came back
      parameters:
      - name: code
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                sent_kg: {type: number}
                returned_kg: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  loss_charge: {type: number}
  /hotels/{code}/reviews:
    get:
      operationId: guest_reviews
      summary: Guest reviews of a hotel
      parameters:
      - name: code
        in: path
        required: true
        schema: {type: string}
      - name: language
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
                  rating: {type: number}
                  text: {type: string}
  /hotels/{code}/walk-list:
    post:
      operationId: rank_walks
      summary: Choose which arrivals to relocate on an oversold night
      parameters:
      - name: code
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                night: {type: string}
                rooms_short: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  stays:
                    type: array
                    items: {}
  /members/{id}/points:
    get:
      operationId: points_balance
      summary: Loyalty points balance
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
                  points: {type: integer}
                  tier: {type: string}
  /rooms/{room}/mattress-turns:
    post:
      operationId: log_turn
      summary: Record that the mattress was rotated
      parameters:
      - name: room
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                attendant: {type: string}
                orientation: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  next_due: {type: string}
  /rooms/{room}/quarantine:
    post:
      operationId: quarantine_room
      summary: Block a room and its neighbours after a bedbug find
      parameters:
      - name: room
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                found_at: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  blocked_rooms:
                    type: array
                    items: {}
  /stays:
    post:
      operationId: book_stay
      summary: Book a room
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                hotel_code: {type: string}
                room_type: {type: string}
                arrival: {type: string}
                departure: {type: string}
                guest_name: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  confirmation_no: {type: string}
  /stays/{confirmation_no}:
    delete:
      operationId: cancel_stay
      summary: Cancel a reservation
      parameters:
      - name: confirmation_no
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
                  fee: {type: number}
