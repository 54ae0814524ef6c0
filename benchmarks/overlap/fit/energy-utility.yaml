openapi: 3.0.3
info: {title: Northvale Energy Customer and Field API, version: '1.0', description: 'Supply accounts, billing and field work.'}
paths:
  /Premises/{PremisesId}/WinterProtection:
    get:
      operationId: Premises_WinterProtection
      summary: Check whether cutting off supply is barred this winter
      parameters:
      - name: PremisesId
        in: path
        required: true
        schema: {type: string}
      - name: Date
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
                  Barred: {type: boolean}
                  Grounds: {type: string}
  /Meters/Uncross:
    post:
      operationId: Meters_Uncross
      summary: Untangle neighbours billed for each other's meters
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                MeterA: {type: string}
                MeterB: {type: string}
                Since: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  Corrections:
                    type: array
                    items: {}
  /Theft/Assessments:
    post:
      operationId: Theft_Assess
      summary: Estimate units taken through a bypassed meter
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                MeterId: {type: string}
                Appliances:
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
                  Kwh: {type: number}
  /Feeders/{FeederId}/ColdPickup:
    post:
      operationId: Feeders_PlanRestore
      summary: Stage re-energising so returning heating load does not trip the feeder
      parameters:
      - name: FeederId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                HoursOff: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  Stages:
                    type: array
                    items: {}
  /Bills/{BillId}/Pdf:
    get:
      operationId: Bills_Download
      summary: Download a bill as PDF
      parameters:
      - name: BillId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /Weather/Hourly:
    get:
      operationId: Weather_Hourly
      summary: Hourly weather forecast for a location
      parameters:
      - name: Lat
        in: query
        schema: {type: number}
      - name: Lon
        in: query
        schema: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  Temperature:
                    type: array
                    items: {}
                  WindSpeed:
                    type: array
                    items: {}
  /Customers/{CustomerId}/Bills:
    get:
      operationId: Bills_List
      summary: List a customer's bills
      parameters:
      - name: CustomerId
        in: path
        required: true
        schema: {type: string}
      - name: Status
        in: query
        schema: {type: string}
      - name: Year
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
                  Bills:
                    type: array
                    items: {}
  /Spans/{SpanId}/SwanStrike:
    post:
      operationId: Spans_RankDiverters
      summary: Reprioritise bird diverters after a line strike
      parameters:
      - name: SpanId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                Species: {type: string}
                Date: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  Rank: {type: integer}
  /Appointments:
    post:
      operationId: Appointments_Book
      summary: Book an appointment slot
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                CustomerId: {type: string}
                Start: {type: string}
                End: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  AppointmentId: {type: string}
  /DirectDebits:
    post:
      operationId: DirectDebits_SetUp
      summary: Set up a direct debit mandate
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                CustomerId: {type: string}
                SortCode: {type: string}
                AccountNumber: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  MandateId: {type: string}
  /Addresses/Check:
    post:
      operationId: Addresses_Check
      summary: Validate and standardise a postal address
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                Line1: {type: string}
                Town: {type: string}
                Postcode: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  Valid: {type: boolean}
                  Address: {type: object}
  /Customers:
    post:
      operationId: Customers_Create
      summary: Create a customer record
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                Name: {type: string}
                Email: {type: string}
                Phone: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  CustomerId: {type: string}
  /Texts:
    post:
      operationId: Texts_Send
      summary: Send an SMS
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                To: {type: string}
                Text: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  MessageId: {type: string}
