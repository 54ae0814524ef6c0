openapi: 3.0.3
info: {title: Ops and Retail Services, version: '1.0', description: Passenger sales and day-of-operations control.}
paths:
  /duties/{id}/discretion:
    post:
      operationId: extendDuty
      summary: Record commander's discretion to extend a duty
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
                minutes: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  minRestHours: {type: number}
  /flights/{no}/seats:
    get:
      operationId: seatMap
      summary: Seat map
      parameters:
      - name: 'no'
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
                  rows:
                    type: array
                    items: {}
  /flights/{no}/status:
    get:
      operationId: flightStatus
      summary: Live flight status
      parameters:
      - name: 'no'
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
                  etd: {type: string}
                  eta: {type: string}
                  gate: {type: string}
  /flights/{no}/tankering:
    post:
      operationId: tankering
      summary: Decide whether to carry fuel for the return leg
      parameters:
      - name: 'no'
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                outstationPrice: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  extraKg: {type: integer}
  /notify/push:
    post:
      operationId: pushToApp
      summary: Push a notification to the passenger's phone
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                deviceToken: {type: string}
                title: {type: string}
                body: {type: string}
      responses:
        '200': {description: OK}
  /pnr:
    post:
      operationId: createPnr
      summary: Book a flight
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                offerId: {type: string}
                passengers:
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
                  locator: {type: string}
  /pnr/{locator}/pay:
    post:
      operationId: takePayment
      summary: Charge a card
      parameters:
      - name: locator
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
                token: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  paymentId: {type: string}
  /shop/offers:
    post:
      operationId: shopOffers
      summary: Search fares between two airports
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                origin: {type: string}
                destination: {type: string}
                date: {type: string}
                pax: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  offerId: {type: string}
                  price: {type: number}
  /slots/at-risk:
    get:
      operationId: slotsAtRisk
      summary: Slot series about to lose historic rights
      parameters:
      - name: season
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
                  series:
                    type: array
                    items: {}
  /stations:
    get:
      operationId: findStations
      summary: Airport lookup by name or code
      parameters:
      - name: term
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
                  iata: {type: string}
                  name: {type: string}
  /tails/{reg}/mel:
    post:
      operationId: deferDefect
      summary: Defer a defect under the MEL
      parameters:
      - name: reg
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                melItem: {type: string}
                category: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  expires: {type: string}
  /tails/{reg}/rob:
    post:
      operationId: robPart
      summary: Take a part from a parked aircraft for a grounded one
      parameters:
      - name: reg
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                partNo: {type: string}
                recipientReg: {type: string}
      responses:
        '200': {description: OK}
  /wx/{icao}:
    get:
      operationId: metar
      summary: Current airport weather report
      parameters:
      - name: icao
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
                  raw: {type: string}
