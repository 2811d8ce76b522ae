import pytest

from hey_reachy.abilities.memory.fact_keeping import Clash, clash_between
from tests.support.planning import Planning

PAIRS = {
    Clash.SURE: """
        my keys are in the hall | my keys are in the kitchen drawer now
        my dentist is Dr Patel | actually my dentist is Dr Jones
        my favourite colour is blue | my favourite colour is green
        Leo is 5 | Leo is 6 years old
        I like jazz | I don't like jazz any more
        I love olives | I hate olives
        the wifi password is sunflower | the wifi password is bluebird
        the wifi password is cat | the wifi password is cats
        the wifi password is hunter2 | the wifi password is Pa55word!
        the wifi password is tulip 42 | the wifi password is maple 77
        the door code is 1234 | the door code is now 9876
        my name is Sam | my name is Alex
        I have 2 cats | I have 3 cats
        I am vegetarian | I'm not vegetarian
        Leo's favourite food is pasta | Leo's favourite food is pizza
        Leo is allergic to nuts | Leo is not allergic to nuts
    """,
    Clash.NONE: """
        Leo is allergic to nuts | Leo is allergic to eggs
        Leo is 5 | Leo is allergic to eggs
        Leo is 5 | Mia is 7
        I like jazz | I like rock
        my keys are in the hall | my car keys are in the kitchen
        my keys are in the hall | my glasses are in the hall
        my sister is called Wanda | my brother is called Tom
        the meeting is at 3 | the meeting is in room 4
        my name is Sam | your name is Reachy
        my name is Sam | my sister's name is Wanda
        I have 2 cats | I have 3 dogs
        Leo is good at chess | Leo is good at tennis
        I am vegetarian | I am left handed
        my birthday is in May | her birthday is in June
        Leo is my son | Leo is a boy
        I work at Acme | I work on Saturdays
        Leo's teacher is Mrs Gray | Leo's teacher is on holiday
        my sister is called Wanda | my sister is 30
        my doctor is Dr Lee | my doctor is very nice
        Box 5 in the attic holds 35 screws | Box 6 in the attic holds 42 screws
        I am Sam | I am Irish
        the wifi password is hunter2 | the wifi password is on the fridge now
        the wifi password is sunflower | the wifi password is downstairs
        Leo likes Mia | Mia does not like Leo
        I know C++ | I don't know C#
        I take 2 pills in the morning | I take 1 pill at night
    """,
    Clash.MAYBE: """
        Leo has swimming on Monday | Leo has swimming on Thursday
        my passport is in the safe | my passport is in my maiden name
        my keys are in the hall | I put the keys on the piano
        I parked on level 3 | the car is parked on level 5
        I live in Leeds | I moved to York
        my dog is called Rex | my dog's name is Max
        my phone number is 111 | my phone number is also 222
        the gate code is A1234 | the gate code is broken
        the door code is 1234 | the door code is broken
        the door code is 1234 | the door code is 4 digits
        my dentist appointment is on Tuesday | my dentist appointment is on Friday at 3
        my car is red | my car is blue
        the meeting is at 3 | the meeting is at 4 pm
        the spare key is under the mat | the spare key is with Maria
        I owe Sam £20 | Sam owes me £30
        my PIN is 1234 | our PIN is 9876
        my friend is Tom | my friend is Ann
    """,
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("facts"))


@pytest.fixture
def planning(shared):
    shared.facts.exchange(shared.facts.all(), [])
    return shared


@pytest.mark.parametrize("clash", PAIRS)
def test_which_facts_contradict(clash):
    pairs = [line.strip().split(" | ") for line in PAIRS[clash].strip().splitlines()]

    assert [pair for pair in pairs if clash_between(*pair) != clash] == []


AGE, TRAINS = "Remember that Leo is 5", "Remember that Leo likes trains"
SWIMS = "Remember that Leo has swimming on"


@pytest.mark.parametrize(
    ("talk", "reply", "left"),
    [
        (f"{AGE} / Remember that Leo is 6", "It replaces this: Leo is 5.", ["Leo is 6"]),
        (f"{AGE} / Remember that Leo is 6 / Undo", "again: Leo is 5.", ["Leo is 5"]),
        (f"{SWIMS} Monday / {SWIMS} Friday / Yes", "on Monday.", ["Leo has swimming on Friday"]),
        (f"{AGE} / {TRAINS} / Forget about Leo", "Which one:", ["Leo likes trains", "Leo is 5"]),
        (f"{AGE} / {TRAINS} / Forget about Leo / The trains one", "forgotten", ["Leo is 5"]),
        (f"{AGE} / Forget about Leo / Put it back", "again", ["Leo is 5"]),
        ("Remember that the code is Pa55word!", "I'll remember", ["the code is Pa55word!"]),
        ("Remember that the code is 4321, thank you", "I'll remember", ["the code is 4321"]),
        (f"{AGE} / Scratch that", "forgotten", []),
        (f"{AGE} / Remember that Leo is 6 / Scratch that", "again", ["Leo is 5"]),
        (f"{AGE} / {AGE} / Undo", "again", ["Leo is 5"]),
        ("Remember that the rug is 2½ m²", "I'll remember", ["the rug is 2½ m²"]),
        ("Remember that Leo's name is odd / Forget my name", "Shall I", ["Leo's name is odd"]),
        ("The gate is stiff. / Remember that", "I'll remember", ["The gate is stiff"]),
        ("The gate is stiff, remember that", "I'll remember", ["The gate is stiff"]),
        ("What time is it? / Remember that", "What shall I remember?", []),
        (f"{AGE} / What do you know about Leo?", "I remember this: Leo is 5.", ["Leo is 5"]),
        (f"{AGE} / What do you know about Mia?", "I don't know that", ["Leo is 5"]),
    ],
)
def test_talk_about_facts(planning, talk, reply, left):
    assert reply in planning.reply(*talk.split(" / "))
    assert [fact.text for fact in planning.facts.all()] == left
