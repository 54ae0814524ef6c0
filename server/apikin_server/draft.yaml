# A model-written draft that is not in the sample catalogue. The catalogue already offers its
# first two operations; the third is new.
openapi: 3.0.3
info:
  title: Parcel Courier
  version: 0.1.0
  description: Locate a parcel's street address, text its recipient and open the locker that holds it.
servers:
- url: https://courier.example.org/v0
security:
- apiKey: []
paths:
  /locations:
    get:
      operationId: locateAddress
      summary: Geocode a street address
      description: Convert a street address to its latitude and longitude coordinates.
      tags:
      - delivery
      parameters:
      - name: address
        in: query
        schema:
          type: string
      - name: country
        in: query
        schema:
          type: string
      responses:
        '200':
          description: The coordinates.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coordinates'
  /texts:
    post:
      operationId: sendText
      summary: Send a text message
      description: Send an SMS text message to the recipient's mobile phone number.
      tags:
      - delivery
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                phone_number:
                  type: string
                message:
                  type: string
      responses:
        '200':
          description: The delivery.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
  /lockers/{locker_id}/unlock:
    post:
      operationId: unlockLocker
      summary: Unlock a parcel locker
      description: Release the door of the compartment that holds a parcel.
      tags:
      - delivery
      parameters:
      - name: locker_id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                pin:
                  type: string
      responses:
        '200':
          description: The compartment.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Compartment'
components:
  securitySchemes:
    apiKey:
      type: apiKey
      in: header
      name: X-Api-Key
  schemas:
    Coordinates:
      type: object
      properties:
        latitude:
          type: number
        longitude:
          type: number
    Delivery:
      type: object
      properties:
        message_id:
          type: string
        delivery_status:
          type: string
    Compartment:
      type: object
      properties:
        door:
          type: string
        shelf:
          type: string
